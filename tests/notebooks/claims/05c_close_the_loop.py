# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
from firmware.brain import feedback

assert np.allclose([odometry(50, 55), odometry(50, 56)], [(21, 11.5), (21.2, 13.8)], atol=0.06)
for seed in range(5):
    readings = resting_gyros(20, 120, seed)
    before = abs(TICK * readings.sum(axis=1)).mean()
    left_over = abs(np.cumsum(TICK * (readings - readings[:, :20].mean(1, keepdims=True)), 1))
    assert 2 < left_over[:, -1].mean() < before / 12
    assert left_over[:, -1].mean() > 1.5 * left_over[:, 1200].mean()

assert list(hold_heading(0.5, disturbance=0, ticks=3)) == [8, 4, 2, 1]
assert list(hold_heading(1, disturbance=0, delay=1, ticks=6)) == [8, 8, 0, -8, -8, 0, 8]
assert np.isclose(hold_heading(0.1, ticks=300)[-1], 2.5)
assert all(-20.1 < hold_heading(k, 0, 0, 2, ticks=200)[-1] < -18.9 for k in (0.1, 0.5, 1))
for ticks_late, limit in enumerate([2, 1, 0.62, 0.45, 0.35, 0.28]):
    calm, wild = (
        abs(hold_heading(limit + by, 8, 0, 0, ticks_late, 2000)[-50:]).max() for by in (-0.01, 0.01)
    )
    assert calm < 1 and wild > 50

mean = {name: found.mean() for name, found in fresh.items()}
assert mean["gyro"] > mean["open loop"] + 7 and mean["gyro"] > mean["encoders"] + 3
assert rule_change < 10
assert max(tired["gyro"].mean(), tired["open loop"].mean()) < 40
assert tired["both"].mean() > tired["encoders"].mean() > tired["open loop"].mean() + 35
assert abs(tired["calibrated again"].mean() - mean["open loop"]) < 6
assert tired["both"].mean() > tired["calibrated again"].mean() + 7
# The gyro's lead over encoders comes from slip.
gripping = [replace(robot, slip=0) for robot in fleet]
lead = [scores(worlds[name].but(robots=gripping)).mean() for name in ("gyro", "encoders")]
assert lead[0] - lead[1] < 0.6 * (mean["gyro"] - mean["encoders"]), lead

assert np.isclose(feedback.BANDWIDTH * TICK, 0.3) and round(np.degrees(feedback.OFF_COURSE)) == 20
for n in range(8):
    swing = {
        ms: np.ptp(one_move(delayed("both", ms, slice(n, n + 1)), seed=n)[1]) for ms in (5, 250)
    }
    assert swing[5] < 4 and swing[250] > 15, swing
weaves = {
    ms: [np.ptp(one_move(delayed("both", ms, slice(n, n + 1)))[1]) for n in range(40)]
    for ms in (150, 200)
}
assert np.median(weaves[150]) < 5 and np.median(weaves[200]) > 5, weaves
late_turns = [one_move(delayed("both", 150, slice(n, n + 1)), "turn_left")[1] for n in range(8)]
assert np.median([turn.max() for turn in late_turns]) > 105
assert np.ptp(by_delay["open loop"].mean(axis=1)) < 15
assert by_delay["both"][0].mean() > 85 and by_delay["both"][3:].mean() < 15
assert evaluate(table, delayed("both", 150), 40).counts["stalled"] > 20
