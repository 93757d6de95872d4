# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
from course_lib import QTable, Robot

assert min(success(grid)) == min(success(twin.but(flaws=[]))) == 100
assert max(evaluate(naive, world).success_rate for world in (twin, guarded)) < 0.03
for seed, each in enumerate(tables[:4]):
    assert evaluate(each, twin, 100, seed).crashes > 90
    assert evaluate(each, guarded, 100, seed).counts["unknown state"] > 70
assert len(FLAWS) == 16 and {flaw.kind for flaw in FLAWS.values()} == set(kinds)

# The sums by hand agree with the twin's physics.
assert np.allclose(systematic[:4], [1.25, 5, 11.25, 20])
hall = Twin("........\n........\n........\nS......G", safety=False, max_steps=6)
y_cm = replay(QTable(hall), hall.but(robots=Robot(mismatch=0.04)))[0].steps.y_cm
assert np.allclose(y_cm[0] - y_cm[1:], systematic, rtol=0.03)
for seed in range(5):
    signs = np.random.default_rng(seed).choice([-1, 1], size=(200, 6))
    assert np.mean([abs(sideways_cm(row)[-1]) for row in signs]) < systematic[-1] / 2

short_by = np.interp(heard.t_s, perfect.t_s, perfect.echo_cm) - heard.echo_cm
assert np.median(short_by[(heard.t_s > 4.5) & (heard.t_s < 7.5)]) > 10
assert np.median(abs(short_by[heard.t_s > 9])) < 1

off, on = ({name: np.mean(rates) for name, rates in bars.items()} for bars in alone.values())
assert sorted(off, key=off.get)[:3] == ["mismatch", "friction", "battery"]
assert off["mismatch"] < 2 and off["friction"] < 15 and 30 < off["battery"] < 70
assert off["cone"] == off["latency"] == 100 and on["cone"] < 15
assert all(abs(off[name] - on[name]) < 6 for name in FLAWS if name != "cone")
coned = replay(naive, twin.but(flaws=["cone"]))[0]
assert coned.success and not naive.visited[coned.steps.state[:-1]].all()

assert "missed goal" in evaluate(naive, twin.but(flaws=["battery"])).counts
for flaw, small, large in [("mismatch", 0.1, 0.2), ("slip", 3, 4)]:
    before, after = (np.mean(success(twin.but(flaws=[flaw], scale=s))) for s in (small, large))
    assert before > 50 > after

off, on = ([np.mean(rates) for rates in bars.values()] for bars in mended.values())
assert max(off[:2]) < 5 and off[2] > 25
assert max(on[:4]) < 12 and on[4] > 55
assert sim == 100 and 5 < real < 25
