/* A Python extension module. */
#include <Python.h>

#include "spin.h"

KEEP void crunch(void)
{
    spin(3000);
}

static PyObject *run(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    crunch();
    Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"run", run, METH_NOARGS, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "extension", .m_methods = methods};

PyMODINIT_FUNC PyInit_extension(void)
{
    return PyModule_Create(&definition);
}
