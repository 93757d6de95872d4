# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert round(4 + 0.04 * (9.8 - (17 + 0.3 * 4)), 2) == 3.66
assert [round(16 / (2 * (17 / mass - 9.8)), 1) for mass in (1, 1.15)] == [1.1, 1.6]
assert np.array([[50, 30, -10], [40, 40, 30]]).dot([5, 3, 2]).tolist() == [320, 380]

# The nominal pilot crashes, and not because it meets states that it never trained in.
for pilot in fixed[0]:
    flights = fly(pilot, real, 200)
    assert (flights.landed | flights.crashed).all()
    assert pilot.visits[pilot.state(flights.heights, flights.speeds)].min() > 0

# Overfit, fit and underfit, and what caution costs.
home, held_out = np.mean(at_home, axis=1), np.mean(away, axis=1)
assert home[0] > 97 and held_out[0] < 80 and np.ptp(away[0]) > 25
for alone in (Drone(mass=1.15), Drone(latency=0.03)):
    assert held_out[0] + 8 < np.mean(test(fixed[0], alone))
assert min(home[1], held_out[1]) > 93 and home[4] < 35 and held_out[4] < held_out[1] - 15
assert (np.diff([landing_s(fixed[width]) for width in (0, 1, 2)]) > 0.05).all()
assert max(test([fixed[width][0] for width in WIDTHS], Drone(mass=1.8))) == 0

# What the variety earned.
means = {name: np.mean(rates) for name, rates in earned.items()}
assert means["only gravity and drag"] < means["randomize all four"] - 15
for name in ("only mass", "only latency", "nominal, aim for 0.2 m/s"):
    assert means["nominal"] + 5 < means[name] < means["randomize all four"] + 2, name
assert landing_s(rivals["nominal, aim for 0.2 m/s"]) > 2
assert means["one drone: 1.2 kg"] > means["randomize all four"] - 4

# The curricula.
climb = np.mean(paths["automatic, 0.5"][1], axis=0)
assert climb[1] < 0.35 and 1.5 < climb[-1] < 2.4 and climb[-1] - climb[-2] < 0.25
assert all(widths[-1] == 4 for widths in paths["timetable, 0.5"][1])
means = {name: np.mean(rates) for name, rates in curricula.items()}
for step in (0.5, 0.2):
    assert abs(means[f"automatic, steps of {step}"] - means["fixed at 1"]) < 6
assert means["timetable, steps of 0.5"] < means["timetable, steps of 0.2"] - 10

# The maze.
typical = {name: np.median(rates) for name, rates in maze.items()}
assert typical["narrow, rules on"] < 15 and typical["varied, rules on"] > 70
assert (
    np.median([evaluate(t, reference, 50).counts["unknown state"] for t in tables["narrow"]]) > 35
)
assert typical["narrow, rules off"] > typical["narrow, rules on"] + 30
for rules in ("on", "off"):
    assert typical[f"route, rules {rules}"] > 75
    assert typical[f"route, rules {rules}"] > typical[f"varied, rules {rules}"] - 12
failed = {name: 100 - np.mean(rates) for name, rates in maze.items()}
assert failed["route, correcting moves"] < 0.7 * failed["route, rules on"]
assert max(maze["varied, uncalibrated"]) < 10

# A sensor's error was never randomized, so a wide fleet is no protection.
misled = [lambda h, v, pilot=pilot: pilot(h + 0.5, v) for pilot in fixed[2]]
assert np.mean(test(misled, Drone())) < 50
