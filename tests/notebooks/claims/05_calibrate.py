# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert (data_sheet.speed_cm_s, round(data_sheet.turn_left_ms)) == (21, 449)
assert all(evaluate(one, twin).success_rate < 0.02 for one in tables)

# The cases worked by hand.
assert np.allclose(wheel_distances(80, 40), (88.1, 97.4), atol=0.05)
assert np.allclose(wheel_distances(80, -40), (97.4, 88.1), atol=0.05)
assert np.allclose(fit_motor([0.4, 0.6, 0.8], [9, 14, 25]), (40, 0.2))

# The trim overshoots by about the factor that the transfer function gives, on fresh trials too.
assert left * trimmed_left < 0
before, after = (
    np.array([np.divide(*wheel_distances(*drive_straight(c))[::-1]) - 1 for _ in range(10)])
    for c in (data_sheet, Calibration(trim=mismatch))
)
overshoot = (before.mean() - after.mean()) / mismatch
assert after.mean() * mismatch < 0 and abs(overshoot - 0.6 / (0.6 - u0)) < 0.2
assert robot.dead_zone > u0
# The line describes both wheels at once, and one of them may start before the other.
assert abs(u0 - robot.friction) < 0.04
assert np.median(abs(speeds - k * (duties - u0))[moved]) < 0.6

# The loop calibrates this robot whatever its luck in the trials.
best = max(tables, key=lambda one: evaluate(one, Twin(calibration="measured")).success_rate)
assert abs(error) < 0.01
repeats = []
for _ in range(6):
    again = data_sheet
    for _ in range(6):
        weak, strong = wheel_distances(*drive_straight(again))
        ms = again.turn_left_ms * 1080 / spin(again)
        again = Calibration(again.trim + strong / weak - 1, again.speed_cm_s * strong / 200, ms, ms)
    repeats.append(evaluate(best, twin.but(calibration=again), 100).success_rate)
assert np.mean(repeats) > 0.6

# The panel: both figures must be right, each within a narrow range.
for trim_by, turn_by in [
    (-mine.trim, 0),
    (0, 449 - turn_ms),
    (0.01, 0),
    (-0.01, 0),
    (0, 60),
    (0, -60),
]:
    assert evaluate(table, tuned(mine.trim + trim_by, turn_ms + turn_by)).success_rate < 0.5

rates = {
    name: np.array([result.success_rate for result in results])
    for name, results in (by_method | by_change).items()
}
nothing, ignored, modelled, iterated = (rates[name].mean() for name in methods)
assert nothing < 0.03 and nothing + 0.05 < ignored < modelled - 0.25
assert iterated > modelled + 0.02
assert max(method_change, stale_change) < 0.1
friend, tired, tiles, usual = (
    rates[name].mean()
    for name in ("a friend's calibration", "tired battery", "on tiles", "as calibrated")
)
assert friend < 0.08 and friend < tired < usual / 2 and tired < tiles < usual - 0.1
assert rates["tired battery, closed loop"].mean() > usual

# Measuring again on the tiles does not win that loss back.
on_tiles = Twin(robots=Twin(floor="tiles").draw(100, seed=1), calibration="measured")
assert np.mean([evaluate(one, on_tiles, 100).success_rate for one in tables]) < iterated - 0.1
