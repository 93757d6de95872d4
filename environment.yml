# From this folder:  conda env create -f environment.yml && conda activate sim2real && sim2real lab
name: sim2real
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - anywidget>=0.11,<1
  - autograd>=1.8,<2
  - charset-normalizer>=3.4,<4
  - filelock>=3.16,<5
  - gymnasium>=1.2,<2
  - ipykernel>=6.31,<8
  - ipywidgets>=8.1.5,<9
  - jinja2>=3.1,<4
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10,<4
  - nbval>=0.11,<0.12
  - numba>=0.62.1,<0.69
  - numpy>=2.2,<3
  - pillow>=11
  - platformdirs>=4,<5
  - psutil>=6
  - pyserial>=3.5,<4
  - pytest>=8.4,<10
  - pyyaml>=6,<7
  - scipy>=1.15,<2
  - tqdm>=4.67,<5
  - pip
  - pip:
      - mpremote>=1.29,<1.30
      - mujoco>=3.3,<5; platform_machine != 'ARM64'
      - argon2-cffi-bindings<26; sys_platform == 'darwin' and platform_machine == 'x86_64'
      - mujoco<3.11; sys_platform == 'darwin' and platform_machine == 'x86_64'
      - nbconvert<7.18; (sys_platform == 'darwin' and platform_machine == 'x86_64') or platform_machine == 'ARM64'
      - numba<0.63; sys_platform == 'darwin' and platform_machine == 'x86_64'
      - -e .
