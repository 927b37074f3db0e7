package main

import "math/rand/v2"

// dice is the only source of chance, so a seed always gives the same cases.
var dice *rand.Rand

func chance(percent int) bool { return dice.IntN(100) < percent }

func pick[T any](choices ...T) T { return choices[dice.IntN(len(choices))] }

// mostly keeps faults rare enough that many inputs have only one.
func mostly[T any](usual T, odd ...T) T {
	if chance(8) {
		return pick(odd...)
	}
	return usual
}
