# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("{} / 6 = {} cm", echoes.sum(), echoes.mean())
says("which gives {} cm", np.median(echoes))
says("its square root is {} cm", good.std())
says("gives their mean, {} cm", readings[readings > 50].mean())
shows("the mean is several centimetres out", errors["mean"] > 3)
