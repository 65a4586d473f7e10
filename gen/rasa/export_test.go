package rasa

var WithoutValues = withoutValues
