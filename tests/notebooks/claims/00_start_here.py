# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert perfect.success and before.success_rate < 0.03 and cured.robot == crash.robot
assert as_built.day == measured.day == "ordinary"
for seed in range(3):
    assert evaluate(robust, measured, seed=seed).success_rate > 0.95
just_measured = measured.but(day="same")
plain, noisy = (
    [evaluate(train(GridWorld(sensor_noise=p), seed=s), just_measured, 50) for s in range(10)]
    for p in (0, 0.1)
)
assert all(result.counts["unknown state"] > 35 for result in plain)
assert sum(result.success_rate for result in noisy) / 10 > 0.6
assert run.simulated and run.truth
