# `kade up` registers these itself, from deployments/catalogue.py. This file is for deploying by hand to a work pool:
#
#   prefect work-pool create kade --type process
#   prefect deploy --all
#
# Each worker needs Kade installed, and the same Kade settings as the host. See docs/reference/operations.md.
name: kade

# The entrypoints are in the installed package, so there is no code to build, push or fetch.
build: null
push: null
pull:
  - prefect.deployments.steps.set_working_directory:
      directory: .

definitions:
  work_pool: &pool
    name: kade

deployments:
  - name: kade
    entrypoint: kade.flows.inbound_dm.inbound_dm
    work_pool: *pool

  - name: kade
    entrypoint: kade.flows.voice_memo.voice_memo
    work_pool: *pool

  - name: kade
    entrypoint: kade.flows.import_files.import_files
    work_pool: *pool

  - name: kade
    entrypoint: kade.flows.deliver_due.deliver_due
    work_pool: *pool

  - name: kade
    entrypoint: kade.flows.wake_snoozed.wake_snoozed
    work_pool: *pool

  - name: kade
    entrypoint: kade.flows.build_med_schedule.build_med_schedule
    work_pool: *pool
    schedules:
      - cron: "5 0 * * *"
        timezone: UTC

  - name: kade
    entrypoint: kade.flows.hourly_review.hourly_review
    work_pool: *pool
    schedules:
      - interval: 3600
        anchor_date: "2020-01-01T00:17:00+00:00"
        timezone: UTC

  - name: kade
    entrypoint: kade.flows.sync_calendars.sync_calendars
    work_pool: *pool
    schedules:
      - interval: 900
        anchor_date: "2020-01-01T00:17:00+00:00"
        timezone: UTC
