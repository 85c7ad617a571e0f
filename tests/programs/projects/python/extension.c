#include <Python.h>

#include "work.h"

static PyObject *call_grow(PyObject *self, PyObject *unused)
{
    (void)self, (void)unused;
    grow();
    Py_RETURN_NONE;
}

static PyObject *call_spin(PyObject *self, PyObject *turns)
{
    (void)self;
    spin(PyLong_AsLong(turns));
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"grow", call_grow, METH_NOARGS, NULL}, {"spin", call_spin, METH_O, NULL}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, .m_name = "native", .m_methods = methods};

PyMODINIT_FUNC PyInit_native(void);
PyMODINIT_FUNC PyInit_native(void)
{
    return PyModule_Create(&module);
}
