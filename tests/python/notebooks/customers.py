# %%
import numpy as np
import pandas as pd
import matplotlib.pyplot as plt

pd.set_option("display.max_rows", 12)
ROWS = 400
TEST_SIZE = 0.25
# %%
rng = np.random.default_rng(7)
df = pd.DataFrame({
    "age": rng.normal(41, 12, ROWS).round(),
    "income": rng.lognormal(10, 0.4, ROWS),
    "visits": rng.poisson(4, ROWS),
    "plan": rng.choice(["basic", "plus", "pro"], ROWS),
})
df.loc[rng.random(ROWS) < 0.05, "age"] = np.nan
df["churn"] = (rng.random(ROWS) < 0.6 / (1 + df["visits"] * 0.5)).astype(int)
df.to_csv("customers.csv", index=False)
# %%
df = pd.read_csv("customers.csv")
df.head(5)
# %%
df.info()
# %%
df.describe().round(2)
# %%
df.isna().sum()
# %%
df["income"].hist(bins=30)
plt.show()
# %%
df["age"] = df["age"].fillna(40)
df["age"].describe()
# %%
df["income"] = df["income"].clip(upper=50000)
df["log_income"] = np.log1p(df["income"])
# %%
df["senior"] = df["age"] > 60
df["senior"].value_counts()
# %%
df["plan"].value_counts()
# %%
df.groupby("plan")["churn"].mean()
# %%
frequent = df[df["visits"] >= 6]
print(len(frequent), "frequent customers")
# %%
fig, axes = plt.subplots(1, 2, figsize=(8, 3))
axes[0].scatter(df["age"], df["visits"], s=8)
axes[1].hist(df.visits, bins=10)
plt.show()
# %%
df.plan.nunique()
# %%
def encode(frame):
    frame = frame.copy()
    frame["plan"] = frame["plan"].map({"basic": 0, "plus": 1, "pro": 3})
    return frame

data = encode(df)
data.corr()["churn"].sort_values()
# %%
from sklearn.model_selection import cross_val_score, train_test_split

features = ["age", "log_income", "visits", "plan"]
X, y = data[features], data["churn"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=TEST_SIZE, random_state=1)
print(X_train.shape, X_test.shape)
# %%
from sklearn.preprocessing import StandardScaler

scaler = StandardScaler()
X_train_scaled = scaler.fit_transform(X_train)
X_test_scaled = scaler.transform(X_test)
# %%
from sklearn.linear_model import LogisticRegression

linear = LogisticRegression(C=0.5)
linear.fit(X_train_scaled, y_train)
print("train", linear.score(X_train_scaled, y_train))
# %%
pd.Series(linear.coef_[0], index=features).round(3)
# %%
from sklearn.ensemble import RandomForestClassifier

forest = RandomForestClassifier(n_estimators=10, max_depth=4, random_state=0)
forest.fit(X_train, y_train)
# %%
from sklearn.metrics import roc_auc_score

scores = {}

def report(name, model, inputs):
    scores[name] = roc_auc_score(y_test, model.predict_proba(inputs)[:, 1])
    print(f"{name}: {scores[name]:.4f}")
# %%
report("linear", linear, X_test_scaled)
# %%
report("forest", forest, X_test)
# %%
order = np.argsort(forest.feature_importances_)[-3:]
plt.barh(np.array(features)[order], forest.feature_importances_[order])
plt.show()
# %%
cross_val_score(linear, X_train_scaled, y_train, cv=3, scoring="roc_auc").round(3)
# %%
pd.Series(scores).plot.bar(ylim=(0.4, 0.9))
plt.show()
# %%
threshold = 0.3
at_risk = X_test[linear.predict_proba(X_test_scaled)[:, 1] > threshold]
print(len(at_risk), "at risk")
# %%
y.mean()
