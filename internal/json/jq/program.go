package jq

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A machine is the state of one goroutine that runs programs.
type machine struct {
	ctx context.Context
	// out is a stack of outputs, which may share memory with the input or the program.
	out []jsontext.Value
	// item is the value being worked on, and members indexes it if it is an object that the scanner has been through.
	item    []byte
	members []rawjson.Member
	// innerMembers is room for the index of any other object.
	innerMembers []rawjson.Member
	order        keyOrder
	// isData is whether outputs may hold NaN, Infinity and -Infinity, as a data file may.
	isData bool
	// A linear run uses only filters, and gives up when they have read or written as many bytes as it had fuel.
	isLinear bool
	fuel     int
}

// errNotLinear ends a linear run that needs gojq or more fuel.
var errNotLinear = errors.New("the query takes more than linear time")

// spend reports whether the run may go on to handle so many bytes.
func (m *machine) spend(bytes int) bool {
	const stepCost, mostOutputs = 8, 200_000
	if !m.isLinear {
		return true
	}
	m.fuel -= bytes + stepCost
	return m.fuel >= 0 && len(m.out) <= mostOutputs
}

// spendOn is spend for copying some values.
func (m *machine) spendOn(values []jsontext.Value) bool {
	size := 0
	for _, v := range values {
		size += len(v)
	}
	return m.spend(size)
}

// A program is a pipeline that is ready to run on one value.
type program struct {
	fast filter // nil if it would only hand everything to gojq
	slow *interpreter
	// isIdentity is whether the one output is the input.
	isIdentity bool
}

func newProgram(stages []stage) *program {
	p := &program{slow: newInterpreter(join(stages)), isIdentity: len(stages) == 0}
	if len(stages) == 0 || compileStage(stages[0]) != nil {
		p.fast = compilePipeline(stages)
	}
	return p
}

// run appends to m.out the outputs for v, which must be valid JSON with no space around it.
func (p *program) run(m *machine, v []byte) error {
	base := len(m.out)
	if p.fast != nil && p.fast(m, v) {
		return nil
	}
	m.out = m.out[:base]
	_, err := p.slow.run(m, v)
	return err
}

// errStop ends a query early and is not a failure.
var errStop = errors.New("stop")

// An interpreter runs an expression through gojq. Many are never needed, so it is compiled on first use.
type interpreter struct {
	compile func() (*gojq.Code, error)
	shapes  shapes // of the objects that the expression builds
}

func newInterpreter(tree *gojq.Query) *interpreter {
	in := &interpreter{}
	in.compile = sync.OnceValues(func() (*gojq.Code, error) {
		in.shapes = constructedShapes(tree)
		return compileWithGojq(tree)
	})
	return in
}

// compileWithGojq adds the functions that are common in jq but unknown to gojq.
func compileWithGojq(tree *gojq.Query) (*gojq.Code, error) {
	q := *tree
	q.FuncDefs = slices.Concat(mustParse(`def keys_unsorted: keys; def leaf_paths: paths(scalars); .`).FuncDefs, q.FuncDefs)
	return gojq.Compile(&q)
}

// run appends to m.out the outputs for v, and reports whether their text would read back as the same values.
func (in *interpreter) run(m *machine, v []byte) (exact bool, err error) {
	if m.isLinear {
		return false, errNotLinear
	}
	code, err := in.compile()
	if err != nil {
		return false, err
	}
	input, _ := decode(v, 0)
	enc := encoder{machine: m, constructed: in.shapes}
	outputs := code.RunWithContext(m.ctx, input)
	for {
		output, ok := outputs.Next()
		if !ok {
			return !enc.inexact, nil
		}
		if err, ok := output.(error); ok {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				return false, errStop
			}
			return false, err
		}
		text, err := enc.append(nil, output, 0)
		if err != nil {
			return false, err
		}
		m.out = append(m.out, text)
	}
}
