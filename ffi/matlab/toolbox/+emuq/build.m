function build()
    % BUILD  Compile the toolbox's gateway.
    %   emuq.build is needed once, after unpacking. It needs a C compiler: in MATLAB the one that
    %   `mex -setup C` chose, and in Octave mkoctfile, which Debian has in octave-dev.
    root = fileparts(fileparts(mfilename('fullpath')));
    % Relative paths are safe from spaces in the folder's name.
    previous = cd(root);
    restore = onCleanup(@() cd(previous));
    listing = dir(fullfile('gateway', '*.c'));
    % Both tools name the result after the first source.
    entry = {'emuq_gateway.c'};
    sources = strcat(['gateway' filesep], [entry, setdiff({listing.name}, entry)]);
    inputs = [{'-Iinclude'}, sources, {fullfile('lib', 'libemuq.a'), '-lpthread', '-ldl', '-lm'}];
    if ~exist('OCTAVE_VERSION', 'builtin')
        inputs = [{'CFLAGS=$CFLAGS -std=c99'}, inputs];
    end
    clear('emuq_gateway');
    mex(inputs{:});
    rehash();
end
