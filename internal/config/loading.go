package config

// Loading says how a spec is fetched, what it may refer to, and how it is changed.
type Loading struct {
	SpecHeaders []string `json:"specHeader" for:"loading" group:"Credentials" value:"'Header: value'" form:"header" scoped:"fetched" merge:"add" doc:"send 'Header: value' when fetching a spec; ${VARIABLE} is expanded"`
	RefRoot     string   `json:"refRoot" for:"loading" group:"Loading" value:"FOLDER" form:"path" doc:"let a local spec refer to files below FOLDER too"`
	RefHosts    []string `json:"allowRefHosts" for:"loading" group:"Loading" value:"HOSTS" list:"commas" form:"host" doc:"let a spec refer to these HOSTS"`
	Overlays    []string `json:"overlay" for:"loading" group:"Loading" value:"FILE" form:"path" scoped:"fetched" merge:"add" doc:"change the spec with the OpenAPI Overlay in FILE"`
}
