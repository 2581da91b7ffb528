// Elementary functions from the basic operations alone. Unlike the C library's, they give the same
// bits on every machine, and no kernel calls them.
#pragma once

namespace lanefuzz::reference {

// Their relative error, and that of a short formula made of them.
inline constexpr double kElementaryError = 0x1p-40;

// It stays at about 1e304 for larger finite x, and is 0 far below what a float can hold.
double Exp(double x);
double Expm1(double x);
double Log(double x);
double Log1p(double x);  // for x from 0 to 1
double Tanh(double x);
double Erfc(double x);
// For x in the range of a float. Where x is not a float, the error is absolute.
double Sine(double x);
double Cosine(double x);

}  // namespace lanefuzz::reference
