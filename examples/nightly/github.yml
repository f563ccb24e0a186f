# Copy this to .github/workflows/ in a repository that has its suites in suites/, and lastbit's
# source in lastbit/, as a submodule for instance.
name: lastbit
on:
  schedule:
    - cron: "30 1 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: lastbit
jobs:
  nightly:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - name: Build lastbit
        run: |
          lastbit/tools/packages build charts
          cmake -S lastbit -B build -DLASTBIT_TESTS=OFF
          cmake --build build --target lastbit --parallel "$(nproc)"
      # A cache cannot be changed, so each run saves a new one, and starts from the newest.
      - uses: actions/cache/restore@v4
        with:
          path: reports
          key: lastbit-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: lastbit-
      - name: Judge, and compare with the last good report
        run: |
          rm -f reports/latest # so that an older report is never uploaded as tonight's
          LASTBIT=build/lastbit lastbit/examples/nightly/nightly.sh reports --strict suites
      - name: Keep 30 days of reports, and the last good one
        if: always()
        run: |
          find reports -mindepth 1 -maxdepth 1 -type d -mtime +30 \
            ! -name "$(readlink reports/last-good)" -exec rm -r {} +
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: reports
          key: lastbit-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: lastbit-report-${{ github.run_number }}-${{ github.run_attempt }}
          path: reports/latest/
