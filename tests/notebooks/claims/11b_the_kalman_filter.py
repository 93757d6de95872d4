# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert predict(75, 9, 25, 16) == (50, 25) and np.allclose(update(50, 25, 45, 6.25), (46, 5))
assert abs((before + slip).var() - 25) < 0.5
assert np.allclose([shares[variances.argmin()], variances.min()], [0.8, 5])

for seed in range(5):
    truth, readings = simulate(STEADY, seed)
    xs, Ps = kalman_filter(moves, readings, 1, STEADY)
    assert np.allclose([rms(xs - truth), np.sqrt(Ps.mean())], 1.6, atol=0.07)
    assert round(Ps[-1] / 9, 2) == 0.28
    scaled, larger = kalman_filter(moves, readings, 4, 4 * STEADY)
    assert np.allclose(scaled, xs) and np.allclose(larger, 4 * Ps)
    for Q, worse in [(16, 1.3), (0, 3)]:
        assert rms(kalman_filter(moves, readings, Q, STEADY)[0] - truth) > worse * rms(xs - truth)

    outliers, bias, push = (
        [kalman_filter(moves, z, 1, STEADY, rule)[0] - x for rule in (update, gated_update)]
        for x, z in faulty(seed).values()
    )
    assert rms(outliers[0]) > 5 and rms(outliers[1]) < 2
    assert all(abs(errors[20:].mean() - 5) < 0.3 for errors in bias)
    assert rms(push[0][40]) < 2.5 and rms(push[1][40]) > 20 and rms(push[1][-1]) < 15

odometry, sonar, fixed, filtered = map(np.array, steady.values())
assert np.allclose(fixed, filtered, rtol=0.02)
assert (fixed < 0.6 * np.minimum(odometry, sonar)).all()
odometry, sonar, fixed, filtered = map(np.array, changing.values())
assert (filtered < 0.85 * fixed).all() and (fixed < 0.6 * np.minimum(odometry, sonar)).all()

odometry, fixed, filtered = map(np.array, on_twin.values())
assert fixed.mean() < 0.75 * odometry.mean() and best[0] >= 0.6 and sonar_alone > 30
# The firmware's lead is small beside the spread between tables, so it takes more of them to see.
leads = [fixed.mean() - filtered.mean()]
for seed in range(1, 5):
    other = train(GridWorld(sensor_noise=0.1, heading_noise=0.05), 1500, seed)
    logs = [record(run) for run in replay(other, tiles, 150, seed)]
    leads.append(score(logs, with_fixed_gain, *best) - score(logs, with_firmware))
assert np.mean(leads) > 0, leads
assert np.mean([share_of_outliers(logs) for logs in tests]) > 0.1
no_cone = [record(run) for run in replay(table, tiles.but(scale={"cone": 0}), 100, seed=1)]
with_cone, without = (
    np.array([z - on_map + true[0] for log in logs for _, on_map, z, true in log])
    for logs in (tests[0] + tests[1], no_cone)
)
assert (with_cone < -12).mean() > 0.08 and (without < -12).mean() < 0.03
assert with_cone[abs(with_cone) < 12].std() < 1
assert (kalman.GATE_CM, kalman.GATE_SD, kalman.N) == (12, 4, 4)
