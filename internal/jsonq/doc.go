// Package jsonq runs jq expressions on JSON and shrinks JSON to a budget.
//
// An expression may begin with a path in the JSONPath style, such as $.orders[*]. It sees no environment, input
// or module, and runs under a limit on time and on memory. Numbers keep their digits and objects their key order.
package jsonq
