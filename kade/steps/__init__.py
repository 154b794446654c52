"""The steps of each job as plain functions, shared by Prefect tasks, the lifeline and replay."""
