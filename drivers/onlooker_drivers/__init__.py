"""Drivers act on a product and return frozen observations. They know nothing of behave, Allure or Hamcrest."""
