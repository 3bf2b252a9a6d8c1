from pathlib import Path

import numpy as np

import rdiscrim as rd

HERE = Path(__file__).parent

loans = rd.read_csv(HERE / "loans.csv")
loans["income"] = loans["income"] / 1000
rd.set_seed(4)
keep = rd.sample(range(len(loans)), 40)
train = loans.iloc[keep]
test = loans.drop(index=keep)
loans_lda = rd.lda("status ~ income + debt", train)
pred = rd.predict(loans_lda, test)
flagged = np.where(pred.posterior["late"] > 0.3, "late", "paid")
tab = rd.table(test["status"], flagged)
accuracy = np.trace(tab) / len(test)
tab.to_csv(HERE / "confusion.csv")
