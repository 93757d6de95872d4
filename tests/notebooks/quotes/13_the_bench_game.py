# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
shows("Full marks", evaluate(instant, world).mean_steps > 99.5)
overshot = [late_world.reset(seed=0)[1]]
actions = []
while overshot[-1]["outcome"] == "running":
    actions.append(instant.action(overshot[-1]["state"]))
    overshot.append(late_world.step(actions[-1])[-1])
lanes = [seen["offset"] for seen in overshot]
shows("and then a fourth time", actions[2:8] == ["forward", *["turn_right"] * 4, "forward"])
shows("leaves the other side of the road", next(filter(None, lanes)) == -1 and lanes[-1] > 4)
none, hidden, both = map(np.mean, cures.values())
says("lifts the score only from {} to {}", none, hidden)
says("together lift it to {}", both)
at_80_ms = {name: curve[:, 2].mean() for name, curve in curves.items()}
shows(
    "give up 10 to 15 points",
    9.5 < at_80_ms["delay of 2"] - at_80_ms["delays of 0, 1 and 2"] < 15.5,
)
shows("predicts the board's score road by road", all(g.score == s or g.missed for g, s in results))
