"""The pages of the console. They only read: their forms and buttons call the API."""
