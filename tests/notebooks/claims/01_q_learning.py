# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert (q_b, q_a) == (25, 12) and np.isclose(update(30, 1, 20, 0.2, 0.9), 27.8)
assert evaluate(QTable(world, q), world).success_rate == evaluate(table, world).success_rate == 1
assert sum(arrived) < 500 and sum(arrived[:100]) < 10
assert panel.table == table
bottom_row = [(6, 5, "east", "near"), (6, 4, "east", "medium"), (6, 3, "east", "medium")]
settled = train(world, 1_000_000, epsilon_decay=1)  # the Bellman diagram's four values
assert np.allclose([settled[s]["forward"] for s in bottom_row], [50, 46, 42.4], atol=0.1)
assert np.allclose(list(settled[bottom_row[1]].values()), [46, 37.1, 37.1, 41.3], atol=0.2)

rates = {name: np.mean([r.success_rate for r in runs]) for name, runs in results.items()}
assert 0.1 < rates["ε shrinks, 100 episodes"] < 0.9 <= rates["ε shrinks, 600 episodes"]
assert rates["always random, 600 episodes"] <= 0.15
assert rates["always random, 100,000 episodes"] == 1 and 3000 < one_in < 4000
assert rates["never random, 100 episodes"] > rates["ε shrinks, 100 episodes"]

assert table[0, 2, "east", "near"]["forward"] < -5
assert table.action((0, 2, "east", "near")).startswith("turn")
assert table.action((0, 2, "east", "far")) == "forward"
assert not any(table[0, 2, "east", "far"].values())

honest = evaluate(table, keen_world).mean_return
for seed in range(10):
    hacked = evaluate(train(keen_world, 3000, seed, epsilon_decay=0.999), keen_world, 1)
    assert hacked.outcomes[0] == "out of steps" and hacked.mean_return > 3 * honest
assert np.mean([600 - train(world, seed=seed).successes.sum() for seed in range(20)]) > 200
myopic = [evaluate(train(world, seed=seed, gamma=0), world, 1).outcomes[0] for seed in range(100)]
assert 25 < myopic.count("success") < 75 and "crash" not in myopic
