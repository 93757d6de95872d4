# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("{} / 6 = {} cm", echoes.sum(), echoes.mean())
says("which gives {} cm", np.median(echoes))
says("its square root is {} cm", good.std())
says("0.5 \\times 50 = {}", readings[:3] @ weights)
says("gives their mean, {} cm", readings[readings > 50].mean())
shows("the mean is several centimetres out", errors["mean"] > 3)
