# %%
tide = 2
