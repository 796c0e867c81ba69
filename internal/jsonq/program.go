package jsonq

import (
	"context"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"
)

// A machine is the state of one goroutine that runs programs.
type machine struct {
	ctx context.Context
	out []jsontext.Value
}

// A program is an expression that is ready to run on one value.
type program struct {
	code *gojq.Code
}

func newProgram(tree *gojq.Query) (*program, error) {
	code, err := gojq.Compile(tree)
	return &program{code: code}, err
}

// run appends to m.out the outputs for v, which must be valid JSON.
func (p *program) run(m *machine, v []byte) error {
	input, _ := decode(m.ctx, v, 0)
	enc := encoder{ctx: m.ctx, input: v}
	for outputs := p.code.RunWithContext(m.ctx, input); ; {
		output, ok := outputs.Next()
		if !ok {
			return nil
		}
		if err, ok := output.(error); ok {
			if halt, ok := errors.AsType[*gojq.HaltError](err); ok && halt.Value() == nil {
				return nil
			}
			if m.ctx.Err() != nil {
				return context.Cause(m.ctx)
			}
			return err
		}
		text, err := enc.append(nil, output, 0)
		if err != nil {
			return err
		}
		m.out = append(m.out, text)
	}
}
