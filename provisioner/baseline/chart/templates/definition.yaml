{{ .Files.Get "definitions/flagger.3rd.io_templates.yaml" }}
