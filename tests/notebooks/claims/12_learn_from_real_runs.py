# Runs as the lesson's last cell. What its prose teaches must hold for any random stream.
assert success(table, old_twin, old) > 70 and new.speed_cm_s < old.speed_cm_s
assert np.allclose(fine_tune(np.array([[30.0, 27.0]]), [(0, 0, -10, None)]), [[18, 27]])

# Worn robots: a few runs of refitting gain much, and fine-tuning gains nothing.
by_refit, by_tuning = np.mean(refitted, axis=0), np.mean(tuned, axis=0)
assert by_refit[3] > max(by_refit[0] + 25, np.mean(baseline))
assert by_tuning.max() < by_tuning[0] + 15
assert views.mean_interval(np.array(refitted)[:, -1] - np.array(tuned)[:, -1])[1] > 10
assert np.mean(both) > max(90, np.mean(baseline))

# The give-up rule is not why fine-tuning, or the baseline, falls short.
fearless = robust.using()
fearless.visits += 1
assert np.mean([success(fearless, *pair) for pair in worn]) < np.mean(baseline) + 10
free = [(world.but(safety=False), stale) for world, stale in worn]
assert (
    np.mean([success(fine_tuning(table.values, *p, 50)[-1], *p) for p in free]) < by_refit[3] - 20
)

# The moved box.
means = {name: np.mean(rates) for name, rates in (moved | hard).items()}
assert min(means["fine-tune"], means["correct the map, train again"]) > 75
assert max(means[name] for name in names[:3]) < means["fine-tune"] - 15
assert after > before + 50
room_robust.visits += 1  # nor is the give-up rule why the recipe is no help
lifted = []
for n, (robot, known) in enumerate(healthy):
    room_robust.maze = room_with(route[n % len(route)])
    lifted.append(success(room_robust, Twin(room_robust.maze, robots=robot, max_steps=25), known))
assert np.mean(lifted) < means["fine-tune"] - 15, lifted

assert means["dust: the refitted twin predicts"] > means["dust: the refitted robot scores"] + 25
