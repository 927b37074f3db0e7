package oracle

import "math/rand/v2"

// Dice is the only source of chance, so a seed always gives the same cases.
var Dice *rand.Rand

// Chance is true this many times in a hundred.
func Chance(percent int) bool { return Dice.IntN(100) < percent }

// OneIn is true once in n times.
func OneIn(n int) bool { return Dice.IntN(n) == 0 }

// Pick gives one of the choices. Repeating one makes it likelier.
func Pick[T any](choices ...T) T { return choices[Dice.IntN(len(choices))] }

// Mostly keeps faults rare enough that many inputs have only one.
func Mostly[T any](usual T, odd ...T) T {
	if Chance(8) {
		return Pick(odd...)
	}
	return usual
}
