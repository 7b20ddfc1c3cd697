version: "2"
run:
  allow-serial-runners: true
linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    # The layers of docs/architecture.md. A package imports only from its own layer and those below it.
    depguard:
      rules:
        below-interfaces:
          files: [
            "**/internal/**", "**/adapt/**", "**/divergences/**", "**/fixtures/**", "**/generate/**", "**/puludriver/**",
            "**/schemas/**", "**/tfdriver/**", "**/trace/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/crosstests }
        below-workflows:
          files: [
            "**/internal/runner/**", "**/divergences/**", "**/internal/baseline/**", "**/internal/compare/**",
            "**/internal/result/**", "**/generate/**", "**/internal/minimize/**", "**/internal/solver/**",
            "**/internal/binaries/**", "**/internal/bridges/**", "**/puludriver/**", "**/tfdriver/**", "**/fixtures/**",
            "**/internal/bridged/**", "**/internal/userprovider/**", "**/internal/bridgemodel/**", "**/adapt/**", "**/internal/hcleval/**", "**/schemas/**",
            "**/trace/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/internal/audit }
            - { pkg: github.com/crosstest/crosstest/internal/bisect }
            - { pkg: github.com/crosstest/crosstest/internal/campaign }
            - { pkg: github.com/crosstest/crosstest/internal/conformance }
            - { pkg: github.com/crosstest/crosstest/internal/convert }
            - { pkg: github.com/crosstest/crosstest/internal/export }
            - { pkg: github.com/crosstest/crosstest/internal/graphsvg }
            - { pkg: github.com/crosstest/crosstest/internal/known }
            - { pkg: github.com/crosstest/crosstest/internal/mutation }
            - { pkg: github.com/crosstest/crosstest/internal/reduce }
            - { pkg: github.com/crosstest/crosstest/internal/regress }
            - { pkg: github.com/crosstest/crosstest/internal/report }
        below-runner:
          files: [
            "**/divergences/**", "**/internal/baseline/**", "**/internal/compare/**", "**/internal/result/**", "**/generate/**",
            "**/internal/minimize/**", "**/internal/solver/**", "**/internal/binaries/**", "**/internal/bridges/**",
            "**/puludriver/**", "**/tfdriver/**", "**/fixtures/**", "**/internal/bridged/**", "**/internal/userprovider/**", "**/internal/bridgemodel/**",
            "**/adapt/**", "**/internal/hcleval/**", "**/schemas/**", "**/trace/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/internal/runner }
        below-verdict:
          files: [
            "**/generate/**", "**/internal/minimize/**", "**/internal/solver/**", "**/internal/binaries/**",
            "**/internal/bridges/**", "**/puludriver/**", "**/tfdriver/**", "**/fixtures/**", "**/internal/bridged/**",
            "**/internal/userprovider/**", "**/internal/bridgemodel/**", "**/adapt/**", "**/internal/hcleval/**", "**/schemas/**", "**/trace/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/divergences }
            - { pkg: github.com/crosstest/crosstest/internal/baseline }
            - { pkg: github.com/crosstest/crosstest/internal/compare }
            - { pkg: github.com/crosstest/crosstest/internal/result }
        below-inputs:
          files: [
            "**/internal/binaries/**", "**/internal/bridges/**", "**/puludriver/**", "**/tfdriver/**", "**/fixtures/**",
            "**/internal/bridged/**", "**/internal/userprovider/**", "**/internal/bridgemodel/**", "**/adapt/**", "**/internal/hcleval/**", "**/schemas/**",
            "**/trace/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/generate }
            - { pkg: github.com/crosstest/crosstest/internal/minimize }
            - { pkg: github.com/crosstest/crosstest/internal/solver }
        below-drivers:
          files: [
            "**/fixtures/**", "**/internal/bridged/**", "**/internal/userprovider/**", "**/internal/bridgemodel/**", "**/adapt/**", "**/internal/hcleval/**",
            "**/schemas/**", "**/trace/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/internal/binaries }
            - { pkg: github.com/crosstest/crosstest/internal/bridges }
            - { pkg: github.com/crosstest/crosstest/puludriver }
            - { pkg: github.com/crosstest/crosstest/tfdriver }
        below-providers:
          files: ["**/adapt/**", "**/internal/hcleval/**", "**/schemas/**", "**/trace/**", "!$test"]
          deny:
            - { pkg: github.com/crosstest/crosstest/fixtures }
            - { pkg: github.com/crosstest/crosstest/internal/bridged }
            - { pkg: github.com/crosstest/crosstest/internal/userprovider }
        pure:
          files: [
            "**/divergences/**", "**/internal/baseline/**", "**/internal/compare/**", "**/internal/result/**", "**/generate/**",
            "**/internal/minimize/**", "**/internal/solver/**", "!$test",
          ]
          deny:
            - { pkg: github.com/crosstest/crosstest/internal/binaries }
            - { pkg: github.com/crosstest/crosstest/internal/bridges }
            - { pkg: github.com/crosstest/crosstest/puludriver }
            - { pkg: github.com/crosstest/crosstest/tfdriver }
        terraform-side:
          files: ["**/tfdriver/**", "!$test"]
          deny:
            - { pkg: github.com/crosstest/crosstest/puludriver }
            - { pkg: github.com/crosstest/crosstest/internal/bridged }
        pulumi-side:
          files: ["**/puludriver/**", "**/internal/bridged/**", "!$test"]
          deny:
            - { pkg: github.com/crosstest/crosstest/tfdriver }
    errcheck:
      exclude-functions:
        # A progress bar only draws.
        - (*github.com/schollz/progressbar/v3.ProgressBar).Add
        - (*github.com/schollz/progressbar/v3.ProgressBar).Clear
        - (*github.com/schollz/progressbar/v3.ProgressBar).Exit
        - (*github.com/schollz/progressbar/v3.ProgressBar).Finish
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    # Close, Flush, os.Remove, os.RemoveAll and printing may go unchecked.
    presets: [std-error-handling]
    rules:
      # This package is also built beside old bridges, whose Pulumi SDK has only the old names.
      - { path: internal/bridged/, linters: [govet], text: "^inline:" }
      # These results are there to fit a callback's or a protocol's signature.
      - { linters: [unparam], text: '(\$\d+|forward) - result' }
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
