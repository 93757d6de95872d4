# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("reaches the goal {} times in 100", percent(evaluate(table, twin)))
shows(
    "The table carries on as if all were well", evaluate(table, twin.but(events=rolling), 1).crashes
)
shows("Stray pings make small bumps", 0 < log.surprise[log.t_s < visit.at_s].max() <= 3)
sonar = twin.draw()[0]
says("garbles about one in {}", 1 / (sonar.dropout + sonar.wild))
arrives_first = [level for level in LEVELS if alarm_rate(level, "ball, head on") < 50]
says("from level {} on the ball", arrives_first[0])
neither, rule, alarm, _ = (
    np.array([caught[f"{name}: {label}"].mean() for name in EVENTS]) for label in drivers
)
shows("The rule helps little", (neither - rule < 10).all())
says("It prevents only {} of the others", (1 - alarm / neither)[[0, 2]])
says("costs {} ordinary run in a hundred", 100 * np.mean(ordinary.outcomes == "surprised"))
says("{} of the runs crash into that ball", [rates.mean() / 100 for rates in missed.values()])
says("stops {}% of the runs", 100 * np.mean(tiles[1].outcomes == "surprised"))
shows("Will our CUSUM reach 8?", level == 8)  # which lesson 15b uses too
