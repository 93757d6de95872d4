# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
by_hand = np.array([[22, 0, 34]]), np.array([[10, 1, 17]])
assert np.allclose(ratios(*by_hand), [2.25, 2.08, 2.03], atol=0.005)

# One policy loses landings at both ends, and the mass mends that.
light, middle, heavy = (np.mean([fly(p, d).success for p in generalists]) for d in three.values())
told = [np.mean([fly(p, d, mass=d.mass).success for p in universals]) for d in three.values()]
assert middle > max(light, heavy) + 5 and told[0] > light + 5 and told[2] > heavy + 5
lightest, _, heaviest = ([fly(p, drones) for p in generalists] for drones in three.values())
assert np.mean([np.isnan(flights.impact) for flights in lightest]) > 0.05
assert np.mean([flights.crashed for flights in heaviest]) > 0.1

# The fit, and the panel from end to end.
assert choices["fitted"].argmax() == 7 and choices["fitted"][7] > choices["fitted"].sum() / 2


def on_panel(kg, latency=0.02):
    flown = [
        fly(pilot, Drone(mass=kg, latency=latency), 200, mass=estimate)
        for pilot, estimate in zip(universals, fitted, strict=True)
    ]
    assert all((flights.told[0] == 2.5).all() for flights in flown)
    settled = np.mean([np.median(flights.told[15:30]) for flights in flown])
    return settled, np.mean([flights.success for flights in flown])


usual, feather = on_panel(4.5), on_panel(0.5)
assert usual[0] > EDGES[-1] and usual[1] > 85
assert feather[0] > EDGES[0] and feather[1] < usual[1] - 15
assert on_panel(6.5)[1] < 15 and max(on_panel(kg, 0.07)[1] for kg in (1, 4.5)) < 50

# The comparison, and what else might explain it.
mean = {name: np.mean(rates) for name, rates in (landed | rivals).items()}
assert np.mean(with_masses([2.5] * 5)) + 5 < mean["randomized"] < mean["UP-OSI"] - 3
assert mean["UP, with an oracle"] > mean["UP-OSI"]
assert abs(np.mean(with_masses([estimator(np.eye(8)[7])] * 5)) - mean["UP-OSI"]) < 3
for alpha in (0.05, 0.2, 0.3):
    others = [
        train_pilot(training, seed=s, alpha=alpha, alpha_end=alpha / 100, **OPTIONS) for s in (0, 1)
    ]
    assert np.mean([fly(pilot, unseen).success for pilot in others]) < mean["UP-OSI"] - 2
biased = [lambda thrusts, felt, f=f: f(thrusts, felt + 3 * (felt != 0)) for f in fitted]
assert np.mean(with_masses(biased)) < mean["randomized"]
assert mean["PI"] > mean["UP-OSI"] - 3
assert mean["network with history"] > max(96, mean["UP-OSI"] + 2, mean["PI"] - 1)
patient = settings[np.argsort(-tried.landed.reshape(180, 100).mean(axis=1))[:3]]
assert max(fly(pi_controller(*each), unseen).success for each in patient) > 98
assert mean["network with history"] > mean["network, no history"] + 8

# Weak rotors act as a heavier drone does, and the estimate then beats the true mass.
worn = unseen.but(mass=1.8 / 0.6, drag=0.3 / 0.6)
for pilot, estimate in zip(universals, fitted, strict=True):
    assert fly(pilot, worn, mass=estimate).success > fly(pilot, worn, mass=1.8).success + 10

# The robot's speed. On a day with no drop, the estimator costs little.
assert weights[:2].sum() > 0.6 and weights[:2].min() > weights[3:].max()
alone, helped = (test.success_rate for test in arrived.values())
assert helped > max(0.85, alone + 0.12)
assert evaluate(adaptive, Twin(calibration="measured")).success_rate > 0.93

# The lesson's examples are what the firmware sees: the weights give the robot's own estimate.
differences = [
    1 + (np.array(seen[-1][0]) - 1) @ weights - run.steps.speed[-1]
    for index, run in enumerate(replay(adaptive.using(primitives=()), changing, 20))
    if run.success and (seen := list(examples_in(run, calibrations[index])))
]
# They part a little when the 8 cm rule cuts the last move short.
assert len(differences) >= 5 and np.median(np.abs(differences)) < 0.02, differences
