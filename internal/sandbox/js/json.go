package js

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

const (
	// maxSafe is the largest integer that a JavaScript number holds exactly, along with all below it.
	maxSafe = 1<<53 - 1
	// A double holds any number of up to safeDigits digits. One of more than doubleDigits digits cannot have come from a double.
	safeDigits   = 15
	doubleDigits = 17
	// maxBigDigits bounds the quadratic cost of reading a BigInt.
	maxBigDigits = 1000
	// These bound the strings that a runtime remembers.
	longestInterned = 16
	mostInterned    = 1000
)

// FromJSON returns the value of valid JSON, or null for none. An integer that a number cannot hold becomes a
// BigInt, and such a decimal a Number object that is written back with all its digits.
func (rt *Runtime) FromJSON(text jsontext.Value) sobek.Value {
	if len(text) == 0 {
		return sobek.Null()
	}
	value, _ := rt.read(text, rawjson.SkipSpace(text, 0))
	return value
}

// read returns the value at b[i] and where it ends.
func (rt *Runtime) read(b []byte, i int) (value sobek.Value, end int) {
	switch b[i] {
	case '{':
		// With no prototype yet, setting a member is quick, and "__proto__" is a name like any other.
		object := rt.CreateObject(nil)
		for i = rawjson.SkipSpace(b, i+1); b[i] == '"'; i = rawjson.NextToken(b, i) {
			nameEnd := rawjson.ScanString(b, i)
			name := rt.intern(b[i:nameEnd]).text
			value, i = rt.read(b, rawjson.NextToken(b, nameEnd))
			_ = object.Set(name, value)
		}
		_ = object.SetPrototype(rt.objectProto)
		return object, i + 1
	case '[':
		var items []any
		for i = rawjson.SkipSpace(b, i+1); b[i] != ']'; i = rawjson.NextToken(b, i) {
			value, i = rt.read(b, i)
			items = append(items, value)
		}
		return rt.NewArray(items...), i + 1
	}
	end = rawjson.SkipValue(b, i)
	switch b[i] {
	case '"':
		if end-i <= longestInterned {
			return rt.intern(b[i:end]).value, end
		}
		return rt.ToValue(string(rawjson.Unquote(b[i:end]))), end
	case 't', 'f':
		return rt.ToValue(b[i] == 't'), end
	case 'n':
		return sobek.Null(), end
	}
	return rt.number(b[i:end]), end
}

// An internedString is a member's name or a short string. The items of a list repeat them, so each is made once.
type internedString struct {
	text  string
	value sobek.Value
}

func (rt *Runtime) intern(quoted []byte) internedString {
	w, ok := rt.interned[string(quoted)]
	if !ok {
		w.text = string(rawjson.Unquote(quoted))
		w.value = rt.ToValue(w.text)
		if len(rt.interned) < mostInterned {
			rt.interned[string(quoted)] = w
		}
	}
	return w
}

func (rt *Runtime) number(literal []byte) sobek.Value {
	approximate, err := strconv.ParseFloat(string(literal), 64)
	if len(literal) <= safeDigits && approximate != 0 && math.Abs(approximate) <= maxSafe {
		return rt.ToValue(approximate)
	}
	text := string(literal)
	digits := rawjson.SignificantDigits(text)
	isLarge := math.Abs(approximate) > maxSafe
	switch {
	case isLarge && len(text) <= maxBigDigits && !strings.ContainsAny(text, ".eE"):
		exact, _ := new(big.Int).SetString(text, 10)
		return rt.ToValue(exact)
	case err != nil || len(digits) > doubleDigits || approximate == 0 && digits != "":
		return rt.longDecimal(text, approximate)
	case isLarge:
		rt.large[approximate] = true
	}
	return rt.ToValue(approximate)
}

// longDecimal returns a Number object. Arithmetic uses the nearest double, while JSON gets the exact text, which is
// also its member rawJSON.
func (rt *Runtime) longDecimal(text string, approximate float64) sobek.Value {
	object := rt.ToValue(approximate).ToObject(rt.Runtime)
	toJSON := rt.ToValue(func(sobek.FunctionCall) sobek.Value { return rt.raw(text) })
	_ = object.DefineDataProperty("toJSON", toJSON, sobek.FLAG_FALSE, sobek.FLAG_FALSE, sobek.FLAG_FALSE)
	_ = object.Set("rawJSON", text)
	return object
}

func (rt *Runtime) raw(number string) sobek.Value {
	value, err := rt.rawJSON(sobek.Undefined(), rt.ToValue(number))
	if err != nil {
		panic(err) // The runtime rethrows it.
	}
	return value
}

// A Replacer returns what to write in place of the member with a name. It may throw.
type Replacer func(name, member sobek.Value) sobek.Value

// ToJSON returns nil for undefined. It throws for a number that has probably lost digits on the way.
// Replace may be nil.
func (rt *Runtime) ToJSON(value sobek.Value, replace Replacer) (jsontext.Value, error) {
	check := func(call sobek.FunctionCall) sobek.Value {
		name, member := call.Argument(0), call.Argument(1)
		if sobek.IsNumber(member) {
			if f := member.ToFloat(); math.Abs(f) > maxSafe && math.Abs(f) < 1e21 && !rt.large[f] {
				panic(rt.NewError("the number at " + strconv.Quote(name.String()) + " is past 2^53 and may be rounded; keep it a BigInt"))
			}
		}
		if replace == nil {
			return member
		}
		return replace(name, member)
	}
	written, err := rt.stringify(sobek.Undefined(), value, rt.ToValue(check))
	if err != nil || sobek.IsUndefined(written) {
		return nil, err
	}
	text := jsontext.Value(written.String())
	if !rawjson.IsValue(text) {
		return nil, fmt.Errorf("the value nests deeper than the limit of %d levels", rawjson.MaxDepth)
	}
	// Slicing a string can leave half of a surrogate pair, which is not valid JSON. Formatting makes it U+FFFD.
	if bytes.Contains(text, []byte(`\ud`)) {
		err = text.Format(jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(false))
	}
	return text, err
}

// Readable is a [Replacer] for the values that JSON would silently turn into {} or null, such as a Set or NaN.
func (rt *Runtime) Readable(_, member sobek.Value) sobek.Value {
	object, isObject := member.(*sobek.Object)
	switch {
	case sobek.IsNaN(member) || sobek.IsInfinity(member):
		return rt.ToValue(member.String())
	case !isObject, object.Prototype() == rt.objectProto:
		return member
	case object.ClassName() == "Error":
		return rt.ToValue(object.String())
	case rt.InstanceOf(object, rt.Global("Set")):
		return rt.convert("Array", "from", object)
	case rt.InstanceOf(object, rt.Global("Map")):
		return rt.convert("Object", "fromEntries", object)
	case AsPromise(object) != nil:
		panic(rt.NewError("the value holds a promise; await it, or Promise.all of a list of them"))
	}
	return member
}

func (rt *Runtime) convert(class, function string, value sobek.Value) sobek.Value {
	call, _ := sobek.AssertFunction(rt.Global(class).Get(function))
	converted, err := call(sobek.Undefined(), value)
	if err != nil {
		panic(err)
	}
	return converted
}
