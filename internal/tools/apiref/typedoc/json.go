package typedoc

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The values of TypeDoc's ReflectionKind that matter here.
const (
	kindModule               = 1 << 1
	kindNamespace            = 1 << 2
	kindEnum                 = 1 << 3
	kindEnumMember           = 1 << 4
	kindVariable             = 1 << 5
	kindFunction             = 1 << 6
	kindClass                = 1 << 7
	kindInterface            = 1 << 8
	kindConstructor          = 1 << 9
	kindProperty             = 1 << 10
	kindMethod               = 1 << 11
	kindConstructorSignature = 1 << 14
	kindAccessor             = 1 << 18
	kindTypeAlias            = 1 << 21
	kindReference            = 1 << 22
)

// reflection is any node of TypeDoc's tree. Where older releases spelled a
// field another way, both spellings are read.
type reflection struct {
	ID               int               `json:"id"`
	Name             string            `json:"name"`
	Kind             int               `json:"kind"`
	KindString       string            `json:"kindString"`
	Variant          string            `json:"variant"`
	PackageName      string            `json:"packageName"`
	Flags            flags             `json:"flags"`
	Comment          *comment          `json:"comment"`
	Children         []*reflection     `json:"children"`
	Signatures       []*reflection     `json:"signatures"`
	Parameters       []*reflection     `json:"parameters"`
	TypeParameters   []*reflection     `json:"typeParameters"`
	TypeParameter    []*reflection     `json:"typeParameter"`
	IndexSignatures  []*reflection     `json:"indexSignatures"`
	IndexSignature   list[*reflection] `json:"indexSignature"`
	GetSignature     list[*reflection] `json:"getSignature"`
	SetSignature     list[*reflection] `json:"setSignature"`
	Type             *typeNode         `json:"type"`
	Default          *typeNode         `json:"default"`
	DefaultValue     string            `json:"defaultValue"`
	ExtendedTypes    []*typeNode       `json:"extendedTypes"`
	ImplementedTypes []*typeNode       `json:"implementedTypes"`
	InheritedFrom    *typeNode         `json:"inheritedFrom"`
	Overwrites       *typeNode         `json:"overwrites"`
	ImplementationOf *typeNode         `json:"implementationOf"`
	Target           int               `json:"target"`
}

// kind returns the kind as current releases number it: aliases and
// references moved in 0.24, when kindString was dropped.
func (r *reflection) kind() int {
	switch strings.ToLower(r.KindString) {
	case "type alias":
		return kindTypeAlias
	case "reference":
		return kindReference
	}
	return r.Kind
}

type flags struct {
	Private   bool `json:"isPrivate"`
	Protected bool `json:"isProtected"`
	Static    bool `json:"isStatic"`
	Abstract  bool `json:"isAbstract"`
	Readonly  bool `json:"isReadonly"`
	Const     bool `json:"isConst"`
	Optional  bool `json:"isOptional"`
	Rest      bool `json:"isRest"`
	External  bool `json:"isExternal"`
}

type comment struct {
	Summary      []part   `json:"summary"`
	BlockTags    []tag    `json:"blockTags"`
	ModifierTags []string `json:"modifierTags"`
	// Before 0.23:
	ShortText string `json:"shortText"`
	Text      string `json:"text"`
	Returns   string `json:"returns"`
	Tags      []tag  `json:"tags"`
}

type tag struct {
	Tag     string `json:"tag"`
	Name    string `json:"name"`
	Content []part `json:"content"`
	Text    string `json:"text"`
}

type part struct {
	Text string `json:"text"`
}

// typeNode is a TypeScript type; Type says which of the fields apply.
type typeNode struct {
	Type             string       `json:"type"`
	Name             string       `json:"name"`
	QualifiedName    string       `json:"qualifiedName"`
	Package          string       `json:"package"`
	ElementSummaries [][]part     `json:"elementSummaries"`
	Value            literal      `json:"value"`
	TypeArguments    []*typeNode  `json:"typeArguments"`
	Types            []*typeNode  `json:"types"`
	Elements         []*typeNode  `json:"elements"`
	Element          *typeNode    `json:"element"`
	ElementType      *typeNode    `json:"elementType"`
	IsOptional       bool         `json:"isOptional"`
	Declaration      *reflection  `json:"declaration"`
	CheckType        *typeNode    `json:"checkType"`
	ExtendsType      *typeNode    `json:"extendsType"`
	TrueType         *typeNode    `json:"trueType"`
	FalseType        *typeNode    `json:"falseType"`
	ObjectType       *typeNode    `json:"objectType"`
	IndexType        *typeNode    `json:"indexType"`
	Constraint       *typeNode    `json:"constraint"`
	QueryType        *typeNode    `json:"queryType"`
	Asserts          bool         `json:"asserts"`
	TargetType       *typeNode    `json:"targetType"`
	Operator         string       `json:"operator"`
	Target           looseType    `json:"target"`
	Head             string       `json:"head"`
	Tail             [][]tailPart `json:"tail"`
	Parameter        string       `json:"parameter"`
	ParameterType    *typeNode    `json:"parameterType"`
	TemplateType     *typeNode    `json:"templateType"`
	NameType         *typeNode    `json:"nameType"`
	ReadonlyModifier string       `json:"readonlyModifier"`
	OptionalModifier string       `json:"optionalModifier"`
}

// list is a field that holds either one value or an array of them.
type list[T any] []T

func (l *list[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '[' {
		return json.UnmarshalDecode(dec, (*[]T)(l))
	}
	*l = make(list[T], 1)
	return json.UnmarshalDecode(dec, &(*l)[0])
}

// looseType is a "target": a type under an operator, but an id in a reference.
type looseType struct {
	node *typeNode
	id   int
}

func (t *looseType) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case '{':
		return json.UnmarshalDecode(dec, &t.node)
	case '0':
		return json.UnmarshalDecode(dec, &t.id)
	}
	return dec.SkipValue()
}

// tailPart is one half of a template literal's [type, text] pair.
type tailPart struct {
	node *typeNode
	text string
}

func (p *tailPart) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &p.text)
	}
	return json.UnmarshalDecode(dec, &p.node)
}

// literal is the value of a literal type, as TypeScript writes it.
type literal string

func (l *literal) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '{' {
		value, err := dec.ReadValue()
		*l = literal(value)
		return err
	}
	var big struct {
		Value    string `json:"value"`
		Negative bool   `json:"negative"`
	}
	err := json.UnmarshalDecode(dec, &big)
	*l = literal(when(big.Negative, "-") + big.Value + "n")
	return err
}
