version: "2"

run:
  build-tags: [peers]

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    revive:
      rules:
        - name: exported
          arguments: [disableStutteringCheck]
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: indent-error-flow
        - name: receiver-naming
        - name: var-naming
    # The simulation sees only what goes through storage.FS.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(os\.(Open|Create|Read(File|Dir|link)|WriteFile|Remove|Rename|Mkdir|L?[Ss]tat|Truncate|Link|Symlink|Ch(mod|own|times)|DirFS|CopyFS)|filepath\.(Walk|Glob|EvalSymlinks)|vfs\.Default)
          msg: use storage.FS
    # Imports point one way: cmd, server, streams and export, views, sql and storage.
    depguard:
      rules:
        below-server:
          files: ["**/streams/**", "**/export/**", "**/views/**", "**/sql/**", "**/storage/**", "!**/tests/**"]
          deny:
            - pkg: github.com/weirdb/weir/server
        below-streams:
          files: ["**/views/**", "**/sql/**", "**/storage/**", "!**/tests/**"]
          deny:
            - pkg: github.com/weirdb/weir/streams
            - pkg: github.com/weirdb/weir/export
        sql:
          files: ["**/sql/**", "!**/tests/**"]
          deny:
            - pkg: github.com/weirdb/weir/views
            - pkg: github.com/weirdb/weir/storage
        storage:
          files: ["**/storage/**"]
          deny:
            - pkg: github.com/weirdb/weir/views
            - pkg: github.com/weirdb/weir/sql
        deploy:
          files: ["**/deploy/**", "!$test"]
          deny:
            - pkg: github.com/weirdb/weir
        tidb:
          files: ["$all", "!**/sql/parser/**"]
          deny:
            - pkg: github.com/pingcap/tidb
              desc: only sql/parser may know MySQL's grammar
  exclusions:
    presets: [std-error-handling]
    rules:
      - linters: [forbidigo]
        path-except: ^(server/engine|streams|export|views|sql|storage)/
      # storage.Disk is the real one, and COPY and scripts name files of the user's that weir does not keep.
      - linters: [forbidigo]
        path: _test\.go$|^storage/fs\.go$|^server/engine/session/file\.go$|^sql/script/player\.go$

formatters:
  enable: [gofmt]
