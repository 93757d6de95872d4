# Runs when the lesson is refreshed, and compares its prose with that run. See tools/quotes.py.
says("Pooling the logs gains {} points", leads["pooled logs"].mean())
says("A weight for each value gains {}, which", leads["each value"].mean())
_, low, high = views.mean_interval(leads["pooled logs"] - leads["each value"])
shows("ten rooms cannot tell apart", low < 0 < high)
shows("FedAvg gains little here", 0 < leads["FedAvg"].mean() < 8)
