function object = emuq_object(fields)
    % EMUQ_OBJECT  A distribution, prior, emulator or result of the emuq toolbox.
    %   OBJECT.kind says which, fieldnames(OBJECT) lists what can be read, and to_struct(OBJECT)
    %   gives it all. Objects never change, and save and load keep them. Hold several in a cell
    %   array.
    %
    %   See also emuq.summary, emuq.plot.

    % This is a class of the older sort because Octave cannot save a classdef object. It has no
    % saveobj because Octave 7 writes a corrupt MAT-file if that changes an object's size.
    if nargin == 0
        fields = struct('kind', 'empty');
    end
    object = class(struct('fields', fields), 'emuq_object');
end
