# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert np.allclose(our_engine(0.6)[[1, 2, 100]], [2.25, 4.22, 18], atol=0.01)
usual = short_drive()
assert abs(usual.steady - 18) < 0.1 and abs(usual.speed - our_engine(0.6)).mean() < 0.5
bounces = [float(name.rpartition("= ")[2]) for name in drops]
assert bounces[0] > 0.7 > bounces[1] > 0.3 and bounces[2] < 0.1

heavy, stiff = short_drive(mass=1.5), short_drive(motor_friction=1.25)
assert abs(heavy.steady - 18) < 0.3 and abs(stiff.steady - 14) < 0.1
assert heavy.speed[10] < usual.speed[10] - 3 and heavy.speed[110] > usual.speed[110] + 3
missed = {mu: abs(short_drive(floor_friction=mu).speed - usual.speed).max() for mu in (0.4, 0.1)}
assert missed[0.4] < 2 and missed[0.1] > 4, missed
assert short_drive(0.2).distance_cm < 0.01 and short_drive(1.3).steady == short_drive(1).steady

for name, cruise, needed in [("ideal", 24, 4), ("slow decay", 18, 3), ("fast decay", 30, 14)]:
    assert abs(np.interp(0.6, *speeds[name]) - cruise) < 0.2
    assert abs(np.interp(0, -np.array(errors[name][1]), trims) - needed) < 1
assert 0.28 < 1 - np.interp(4, *errors["fast decay"]) / 4 < 0.38
assert short_drive(decay="fast").speed[130] > 5
assert 5.5 < rolled < 6.5 and 0.5 < usual.speed[101:].sum() * 0.01 < 1.2

# Ten runs each show only a large difference.
assert min(map(arrived, (draft_runs, ideal_runs, cured_runs))) >= arrived(failed_runs) + 3
assert arrived(failed_runs) <= 4
assert len(set(verdicts["The twin"].values())) == 1
assert np.mean([verdicts["MuJoCo"][change] for change in CHANGES]) <= arrived(cured_runs) - 2


def percent(bars):
    return np.array([100 * np.mean([r.success_rate for r in bar]) for bar in bars.values()])


for first, second in [
    (once, again),
    [ablation(m, 3, safety=False) for m in ("one pass", "measured")],
]:
    assert percent(first)[0] < 20 and (np.diff(percent(first)) > 12).all(), percent(first)
    assert percent(first)[0] + 25 < percent(second)[0] < percent(second)[1] - 8, percent(second)
    assert abs(percent(second)[2] - percent(second)[1]) < 6

fleet, twice = Twin().draw(60, seed=2), []
for seed, robot in enumerate(fleet):
    alone = Twin(robots=robot, decay="fast")
    rows = alone.measure(seed)
    rows.extend(alone.measure(seed + 100))
    rows.as_simulated = tuple(rows)
    twice.append(Calibration.fit(rows))
assert evaluate(table, Twin(robots=fleet, calibration=twice), 120).success_rate < 0.25
# The one pass takes these motors for ideal ones, and asks for a trim as large as the mismatch.
assert np.mean([each.friction == 0 for each in twice]) > 0.9
assert 0.03 < np.median([abs(each.trim) for each in twice]) < 0.05
