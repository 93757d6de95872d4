# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("10.5^2 + 8^2} = {} cm", radius)
shows("All or nearly all of the robots arrive", percent(prediction) > 95)
shows("How much do ten runs prove?", percent(second_opinion) == 100)
shows("It gets there", first_drive.truth.success)
shows("It arrives again", next_drive.truth.success)
crooked = [percent(results["up to 10° crooked"]) for results in (sonar_only, with_gyro)]
shows("does a little worse if anything", crooked[1] < crooked[0] + 3)
shows("which halves success without it", 35 < percent(sonar_only["10% slower"]) < 65)
shows("Up to about 5°, nearly all", percent(evaluate(table, a_day(False, placed_deg=5), 30)) >= 90)
slow = replay(table, a_day(False, Event(speed=0.85)), 30)
ends = np.array([(run.trail.x_cm[-1], run.trail.y_cm[-1]) for run in slow])
at_sofa = (ends[:, 0] < 135) & (abs(ends[:, 1] - 170) < 10)
shows("it heads into the side of the sofa", at_sofa.mean() > 0.6)
