# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("10.5^2 + 8^2} = {} cm", radius)
shows("All or nearly all of the robots arrive", percent(prediction) > 95)
shows("How much do ten runs prove?", percent(second_opinion) == 100)
end = first_drive.truth.trail[-1]
near_goal = np.hypot(end.x_cm - 20, end.y_cm - 20) < 80
shows("crashes close to the goal", first_drive.truth.outcome == "crash" and near_goal)
this_robot = Twin(room, kit=kit, robots=first_drive.truth.robot, calibration=calibration)
says("arrives in {}% of its runs", percent(evaluate(table, this_robot)))
shows("This time it arrives", next_drive.truth.success)
crooked = [percent(results["up to 10° crooked"]) for results in (sonar_only, with_gyro)]
shows("does a little worse if anything", crooked[1] < crooked[0] + 3)
shows("which halves success without it", 35 < percent(sonar_only["10% slower"]) < 65)
shows("Up to about 5°, nearly all", percent(evaluate(table, a_day(False, placed_deg=5), 30)) >= 90)
slow = replay(table, a_day(False, Event(speed=0.85)), 30)
ends = np.array([(run.trail.x_cm[-1], run.trail.y_cm[-1]) for run in slow])
at_sofa = (ends[:, 0] < 135) & (abs(ends[:, 1] - 170) < 10)
shows("it heads into the side of the sofa", at_sofa.mean() > 0.6)
