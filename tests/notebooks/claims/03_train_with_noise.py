# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
def mean_rate(results):
    return 100 * np.mean([result.success_rate for result in results])


def crash_rate(results):
    return 100 * np.mean([result.crashes / result.episodes for result in results])


assert abs(np.mean(readings != 0) - 0.2 / 3) < 0.005
route = replay(clean_tables[0], GridWorld())[0].steps[:-1]
turns = (route.action != 0).sum()
survives = (1 - 0.2 / 3) ** turns  # each corner needs a true reading
assert abs(evaluate(clean_tables[0], noisy_world, 5000, 1).success_rate - survives) < 0.02
for table in clean_tables[:5]:
    for run in replay(table, noisy_world, 40):
        assert run.success or not table.visited[run.steps.state[-2]]

rows = [noisy_tables[0].index((0, 2, "east", band)) for band in ("near", "medium", "far")]
counts = np.sum([table.visits[rows].sum(axis=1) for table in noisy_tables], axis=0)
assert abs(counts[2] / counts.sum() - 0.1 / 3) < 0.005
assert np.mean([table.action(row) != "forward" for table in noisy_tables for row in rows]) > 0.9
assert not any(table.visited[rows[1:]].any() for table in groups["clean, 5 times the episodes"])

clean, longer, noisy, wiped = map(mean_rate, ablation.values())
assert clean < 70 and noisy > 93 and abs(longer - clean) < 8 and wiped < clean + 5
visited = [np.mean([t.visited.sum() for t in groups[name]]) for name in ("clean", "noisy")]
assert 1.8 < visited[1] / visited[0] < 2.3
assert curves["trained with 10%"][4] > max(0.9, curves["trained clean"][4] + 0.3)

harsh = GridWorld(sensor_noise=0.3)
for options, low, high in [
    ({"sensor_noise": 0.04}, 85, 100),
    ({"heading_noise": 0.2}, 0, clean + 5),
]:
    trained = [train(GridWorld(**options), seed=seed) for seed in SEEDS]
    assert low < mean_rate(tested(trained, harsh)) < high

means = np.mean(by_multiple, axis=1)
assert means[0] < means[1:3].max() and means.max() < 91 and means[-1] < 25
assert means[1:3].max() > means.max() - 2
timid = [train(reckoned.but(sensor_noise=0.6, heading_noise=0.3), seed=seed) for seed in SEEDS]
lost = [replay(table, GridWorld())[0] for table in timid]
assert np.mean([run.outcome == "out of steps" and run.steps.row.max() < 4 for run in lost]) > 0.7

sonar, every = on_twin.values()
assert mean_rate(sonar["clean, rules on"]) < 10 and mean_rate(sonar["noisy, rules on"]) > 75
assert mean_rate(sonar["clean, rules off"]) > 75
assert abs(mean_rate(sonar["noisy, rules off"]) - mean_rate(sonar["clean, rules off"])) < 12
assert all(mean_rate(results) < 3 for results in every.values())
assert crash_rate(every["noisy, rules on"]) > 3 * crash_rate(every["clean, rules on"])
assert mean_rate(tested(kinds["noisy"], Twin(flaws=["mismatch"]), 20)) < 10
assert pico.ask(corner, port="virtual") == panel.table.action(corner) != "forward"
