# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert made_up.mean(axis=1).tolist() == [40, 50, 40, 60] and made_up.max(axis=0).mean() == 90
script = [False, True, True, False]
assert np.allclose(search(lambda k: script.pop(0), 3, 4), [1 / 3, 3 / 5, 1 / 2])

# Over the seeds, slow specialists suit the slowest robots and fail at normal speed.
by_member = np.mean([scores(runs) for runs in family_runs], axis=0)
assert by_member[3, :3].mean() > by_member[3, 10:13].mean() + 25
assert by_member[0, 10:13].mean() > 80 and by_member[0, :3].mean() < 10
by_robot = scores(generalist_runs).mean(axis=0)
assert by_robot[8:14].mean() > 80 and by_robot[[0, -1]].mean() < 45

by_trials = searched.mean(axis=0)
assert by_trials[0] < generalist.mean() < by_trials[10] + 3
assert by_trials[0] + 20 < by_trials[10] < oracle.mean()

means = {name: np.mean(values) for name, values in results.items()}
strongest = means["best of five generalists"]
assert means["generalist with its moves"] < oracle.mean()
assert means["search: family"] < strongest + 8
assert -2 < means["search: best generalist + family"] - strongest < 15
assert (every_run == "unknown state").mean() < 0.05
# The specialists cover the robots on which the recipe fails.
assert scores(recipe_runs)[0, [0, 1, -1]].mean() < 45
assert means["search: train_robust() + family"] > scores(recipe_runs).mean() + 10
assert failed[0.55] > 9 and np.mean(beyond["speed 0.55"]) < 10 and failed[0.7] > 2
