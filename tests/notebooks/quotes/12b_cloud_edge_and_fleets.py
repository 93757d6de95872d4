# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
pooled, lone = success["weighted"].mean(axis=0), success["alone"][:, -1].mean()
shows("yet the fleet is not ahead", pooled[1] < lone + 1)
says("By round {} the fleet has caught up", 1 + np.argmax(pooled > lone - 1))
says("nobody had shared: {}% against {}%", last["weighted, with a fault"].mean(), lone)
