import rdiscrim as rd

loans = rd.read_csv("loans.csv")
rd.set_seed(4)
keep = rd.sample(range(len(loans)), 9)
fit = rd.lda("status ~ income", loans.iloc[keep])
pred = rd.predict(fit, loans)
tab = rd.table(loans["status"], pred.class_)
accuracy = rd.accuracy(loans["status"], pred.class_)
