package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/page"
)

// An effort is the CPU time of a server that starts and answers one probe.
type effort struct {
	probe
	tenth, whole time.Duration // on a tenth of a shape's size, and on all of it
}

func (e effort) growth() float64 { return float64(e.whole) / float64(e.tenth) }

// growth looks for work that grows faster than its input, with specs of extreme shapes.
func (b *bench) growth(ctx context.Context, t *page.Table) error {
	t.Row("Input", "Costliest tool", "Steepest tool, against a tenth of the input")
	for _, shape := range inputs.Shapes() {
		efforts, err := b.efforts(ctx, shape)
		if err != nil {
			return err
		}
		costliest := slices.MaxFunc(efforts, func(x, y effort) int { return cmp.Compare(x.whole, y.whole) })
		steepest := slices.MaxFunc(efforts, func(x, y effort) int { return cmp.Compare(x.growth(), y.growth()) })
		t.Row(fmt.Sprintf("%d,000 %s", shape.Size/1000, shape.Unit), costliest.String()+", "+ms(costliest.whole),
			steepest.String()+", "+times(steepest.whole, steepest.tenth))
	}
	return nil
}

func (b *bench) efforts(ctx context.Context, shape inputs.Shape) ([]effort, error) {
	tenth, err := b.shapeSuites(shape, shape.Size/10)
	if err != nil {
		return nil, err
	}
	whole, err := b.shapeSuites(shape, shape.Size)
	if err != nil {
		return nil, err
	}
	alone := func(s suite, i int) trial {
		return b.cold(s.probes[i].firstAnswer(b.server(ctx, s.flags...)))
	}
	var efforts []effort
	for n, s := range whole {
		for i, p := range s.probes {
			used, err := allowance{3, 100 * time.Millisecond}.medians(alone(tenth[n], i), alone(s, i))
			if err != nil {
				return nil, err
			}
			e := effort{p, used[0].CPU, used[1].CPU}
			efforts = append(efforts, e)
			if b.verbose {
				log.Printf("%s, %s: %s, then %s and %s (%s)", shape.Unit, p, ms(e.tenth), ms(e.whole), mb(used[1].Peak), times(e.whole, e.tenth))
			}
		}
	}
	return efforts, nil
}

// shapeSuites adds to the usual suites a call with a body, in both ways of serving a spec.
func (b *bench) shapeSuites(shape inputs.Shape, n int) ([]suite, error) {
	file, body, err := shape.Spec(n)
	if err != nil {
		return nil, err
	}
	suites, err := b.specSuites(subject{file: file, path: "/things", request: "/things", schema: "Thing"})
	return append(suites,
		suite{flags: []string{"--spec", file, "--tools", "search"}, probes: []probe{
			{tool: "call_endpoint", arguments: `{"endpoint":"addThing","body":` + body + "}", variant: "with a body"}}},
		suite{flags: []string{"--spec", file, "--tools", "operations", "--allow-tools", "addThing"}, probes: []probe{
			{tool: "addThing", arguments: `{"body":` + body + "}", variant: "an operation's own tool"}}},
	), err
}
