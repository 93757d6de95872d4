# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
by_hand = np.array([[22, 0, 34]]), np.array([[10, 1, 17]])
assert np.allclose(ratios(*by_hand), [2.25, 2.08, 2.03], atol=0.005)
assert np.isclose(estimator([0.2, 0.3, 0.5])(*by_hand), 2.09, atol=0.005)

# One policy loses landings at both ends, and the mass mends that.
light, middle, heavy = (np.mean([fly(p, d).success for p in generalists]) for d in three.values())
told = [np.mean([fly(p, d, mass=d.mass).success for p in universals]) for d in three.values()]
assert middle > max(light, heavy) + 5 and told[0] > light + 5 and told[2] > heavy + 5
lightest, _, heaviest = ([fly(p, drones) for p in generalists] for drones in three.values())
assert np.mean([np.isnan(flights.impact) for flights in lightest]) > 0.05
assert np.mean([flights.crashed for flights in heaviest]) > 0.1

# The fit, and how the estimate settles.
assert choices["fitted"].argmax() == 7 and choices["fitted"][7] > choices["fitted"].sum() / 2
assert errors["fitted"] < errors["eight steps only"] < errors["always 2.5 kg"]
assert errors["always 2.5 kg"] < errors["last step only"]
opening = fly(universal, Drone(mass=4.5, latency=0.02), 200, mass=fitted[0])
assert (opening.told[0] == 2.5).all() and (opening.told[:12].max(axis=0) > 4.5).mean() > 0.2
assert abs(np.nanmedian(opening.told[15:30]) - 4.5) < 1
assert opening.success > 85
for w, kg in itertools.product(choices.values(), (1, 4.5)):
    late = [
        fly(p, Drone(mass=kg, latency=0.07), 200, mass=estimator(w)).success for p in universals
    ]
    assert np.mean(late) < 50, late

# The comparison.
mean = {name: np.mean(rates) for name, rates in landed.items()}
seconds = {name: np.mean(times) for name, times in took.items()}
assert mean["UP, always 2.5 kg"] + 5 < mean["best randomized"] < mean["UP-OSI, fitted"] - 3
assert mean["UP, oracle"] > mean["UP-OSI, fitted"]
assert abs(mean["UP-OSI, fitted"] - mean["UP, eight steps only"]) < 3
assert mean["PI controller"] > mean["UP-OSI, fitted"] - 3
assert seconds["PI controller"] < seconds["UP-OSI, fitted"] + 0.1

# A biased accelerometer.
with_bias = dict(zip(BIASES, np.mean(by_bias, axis=1), strict=True))
assert with_bias[3] < mean["best randomized"] < with_bias[0]
assert with_bias[-3] > with_bias[3] + 5

# Weak rotors act as a heavier drone does, and the estimate then beats the true mass.
worn = unseen.but(mass=1.8 / 0.6, drag=0.3 / 0.6)
for pilot, estimate in zip(universals, fitted, strict=True):
    assert fly(pilot, worn, mass=estimate).success > fly(pilot, worn, mass=1.8).success + 10

# The robot's speed.
assert weights.argmax() == 0 and weights[:2].sum() > 0.7
alone, helped, knowing = (np.array([t.success_rate for t in tests]) for tests in arrived.values())
assert helped.mean() > alone.mean() + 0.12
assert knowing.mean() > helped.mean() + 0.05
assert np.mean([test.outcomes == "unknown state" for test in arrived["alone"]]) < 0.05

# The lesson's examples are what the firmware sees: the weights give the robot's own estimate.
differences = [
    1 + (np.array(seen[-1][0]) - 1) @ weights - run.steps.speed[-1]
    for index, run in enumerate(replay(adaptive[1], changing, 20))
    if run.success and (seen := list(examples_in(run, calibrations[index])))
]
# They part a little when the 8 cm rule cuts the last move short.
assert len(differences) >= 5 and np.median(np.abs(differences)) < 0.01
