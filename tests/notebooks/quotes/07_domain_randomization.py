# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("About one landing in {} is now a crash", 1 / fly(narrow, real).crashed.mean())
says("hit the ground at {} m/s. The", fly(narrow, real, 12).impact.max())
says("lands real only {}% of the time", np.mean(away[0]))
says("with {}% on both tests", [np.mean(at_home[1]), np.mean(away[1])])
seconds = [landing_s(fixed[width]) for width in (1, 0, 2)]
says("takes {} s in place of {} s, and at width 2 it takes {} s", *seconds)
says("fails on {} of its own fleet", 1 - np.mean(at_home[2]) / 100)
says("landing slow, at {} s", landing_s(rivals["nominal, aim for 0.2 m/s"]))
says("levels off near {}", np.mean(paths["automatic, 0.5"][1], axis=0)[-1])
typical = {name: np.median(rates) for name, rates in maze.items()}
says("from almost nothing to {}%", typical["varied, rules on"])
says("a typical narrow table arrives {}% of the time", typical["narrow, rules off"])
says("the repeated route arrives {} times in ten", typical["route, rules on"] / 10)
says("though {} seed never does", maze["narrow, rules off"].count(0))
failed = {name: 100 - np.mean(rates) for name, rates in maze.items()}
kept = failed["route, correcting moves"] / failed["route, rules on"]
shows("half or more of its remaining failures go", kept <= 0.5)
