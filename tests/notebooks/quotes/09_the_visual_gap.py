# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("We train on those and score {}%", accuracy(naive, test_renders))
shows("it does little better than a coin", accuracy(naive, test_photos) < 63)
shows("it is wrong every time", accuracy(naive, test_swapped) < 0.5)
says("gather them again, at {}%", np.mean(steadied["stabilized"]))
says("The CycleGAN gets {}% right", np.mean(kitchen["CycleGAN"]))
shows("most of the CycleGAN's seeds do badly", np.median(limits["CycleGAN, wider stripes"]) < 75)
says("Matching the waves reaches only {}%", np.mean(kitchen["match the waves"]))
