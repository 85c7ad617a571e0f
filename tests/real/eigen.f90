! Work for LAPACK: eigenvalues, singular values, and a linear system.
program eigen
    implicit none
    integer, parameter :: n = 60
    double precision :: a(n, n), b(n, n), u(n, n), v(n, n), re(n), im(n), work(100 * n)
    integer :: i, j, pivots(n), info

    a = reshape([((mod(i * 7919 + j * j * 31, 101), i = 1, n), j = 1, n)], [n, n])
    b = a
    call dgeev('V', 'V', n, b, n, re, im, u, n, v, n, work, size(work), info)
    b = a
    call dgesvd('A', 'A', n, n, b, n, re, u, n, v, n, work, size(work), info)
    call dgesv(n, 1, a, n, pivots, re, n, info)
    print *, sum(re), info
end program
