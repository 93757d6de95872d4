# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("reached the goal {} times out of ten", success(table, old_twin, old) / 10)
same_place = np.ptp([run.x_cm for run in runs]) < 25 and np.ptp([run.y_cm for run in runs]) < 25
shows("hits the same box again", same_place and all(run.outcome == "crash" for run in runs))
cm = runs[0].steps.reading_cm[:3]
says("and read {}, {} and {} cm", *cm)
says("brought the box only {} cm closer", (cm[0] - cm[2]) / 2)
ranges = [(control.min, control.max) for control in panel.controls.values()]
tried = np.random.default_rng(0).uniform(*np.transpose(ranges), (20_000, 3))
good = tried[loss(runs[:1], tried) < 3]
shows("the loss under 3 cm", len(good) > 1 and loss(runs[:1], list(panel.values.values()))[0] > 4)
shows("Several settings fit", len(good) > 1 and (np.ptp(good, axis=0) > [0.005, 0, 15]).all())
slower = new.speed_cm_s < old.speed_cm_s and new.turn_left_ms > old.turn_left_ms
shows("A slower robot that needs longer to turn", slower)
shows("it arrives again with the same table", success(table, reality, new) > 75)
says("lifts the baseline from {}% to {}%", np.mean(baseline), np.mean(both))
shows("With the safety rules off, none does", before == 0)
in_maze, predicted, scored = map(np.array, hard.values())
shows("none of the six robots gets through", not in_maze.any())
says("predicts {}% success, and the robots deliver {}%", predicted.mean(), scored.mean())
by_refit = np.mean(refitted, axis=0)
shows("everything in two runs", by_refit[2] > max(by_refit[0] + 30, by_refit[3] - 12))
