# %%
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt

np.random.seed(3)
plt.rcParams["figure.figsize"] = (6, 3)
# %%
days = pd.date_range("2020-01-01", periods=300)
trend = np.linspace(100, 160, len(days))
weekly = 12 * np.sin(2 * np.pi * days.dayofweek / 7)
sales = pd.DataFrame({"units": trend + weekly + np.random.normal(0, 6, len(days))}, index=days)
sales["store"] = np.random.choice(["north", "south"], len(days))
sales.tail(3)
# %%
PRICE = 4.5
WINDOW = 14
# %%
sales["revenue"] = sales["units"] * PRICE
sales["revenue"].sum()
# %%
sales["units"].plot(alpha=0.5)
plt.show()
# %%
sales["smooth"] = sales["units"].rolling(WINDOW).mean()
sales[["units", "smooth"]].plot()
plt.show()
# %%
monthly = sales["revenue"].resample("MS").sum()
monthly.round(1)
# %%
sales.groupby("store")["units"].agg(["mean", "std"])
# %%
def add_lags(frame, lags):
    for lag in lags:
        frame[f"lag_{lag}"] = frame["units"].shift(lag)

table = sales[["units"]].copy()
add_lags(table, [1, 7])
table.dropna(inplace=True)
table.shape
# %%
cut = 240
train, test = table.iloc[:cut], table.iloc[cut:]
inputs = [column for column in table if column != "units"]
print(len(train), len(test))
# %%
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

ridge = Ridge(alpha=10.0)
tree = DecisionTreeRegressor(max_depth=3, random_state=0)
near = KNeighborsRegressor(5)
models = {"ridge": ridge, "tree": tree, "near": near}
# %%
errors = []
for name, model in models.items():
    model.fit(train[inputs], train["units"])
    errors.append((name, np.abs(model.predict(test[inputs]) - test["units"]).mean()))
# %%
pd.DataFrame(errors, columns=["model", "error"]).round(3)
# %%
print(ridge.coef_)
# %%
fig, ax = plt.subplots()
ax.plot(test.index, test["units"], linewidth=1)
plt.show()
# %%
ax.plot(test.index, tree.predict(test[inputs]), linewidth=2)
print(len(ax.lines), ax.lines[0].get_linewidth())
# %%
from sklearn.cluster import KMeans

profile = sales["units"].to_numpy()[:280].reshape(-1, 7)
clusters = KMeans(3, n_init=2, random_state=0).fit(profile)
np.bincount(clusters.labels_)
# %%
np.set_printoptions(precision=2)
clusters.cluster_centers_
# %%
profile.mean(axis=0)
# %%
best = monthly.nlargest(2)
print("best months:", ", ".join(best.index.strftime("%B")))
# %%
noise = np.random.normal(0, 1, 50)
plt.hist(noise, bins=8)
plt.show()
# %%
sales.store.value_counts()
